// Show an article that waits for a script or a scroll. With unfold.js, this is all that changes a page's look.

// Less running text than this, in characters, is a tooltip or a menu and not an article.
const ARTICLE_LENGTH = 140;
// Hidden text is the article where it is this share of the page's running text.
const ARTICLE_SHARE = 0.4;
const STORY_LENGTH = 1500;

function force(element, styles) {
  for (const [name, value] of Object.entries({ transition: "none", ...styles })) {
    element.style?.setProperty(name, value, "important");
  }
}

/** Characters of laid-out text outside links, whether they are painted or not. */
function proseIn(element) {
  let length = 0;
  const root = element.contentDocument?.body ?? element;
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const own = texts.currentNode.data.trim().length;
    const parent = texts.currentNode.parentElement;
    if (own && !parent.closest("a[href]") && parent.checkVisibility()) length += own;
  }
  return length;
}

function isDialog(element) {
  for (let e = element; e; e = e.parentElement) {
    if (e.matches("dialog, [role=dialog], [role=alertdialog], [role=tooltip], nav")) return true;
    if (getComputedStyle(e).position === "fixed") return true;
  }
  return false;
}

/** The veiled elements that are the article. Those of one kind count together: some pages fade in each paragraph. */
function articleAmong(veiled, pageProse, alreadyRevealed) {
  const kinds = Map.groupBy(
    veiled.filter((e) => getComputedStyle(e).display !== "inline" && !isDialog(e)),
    (e) => e.getAttribute("class") ?? e.localName,
  );
  return [...kinds.values()].flatMap((kind) => {
    if (kind.some((e) => e.localName === "html" || e.localName === "body")) return kind;
    const prose = kind.reduce((sum, e) => sum + proseIn(e), 0);
    const has = (selector) => kind.some((e) => e.matches(selector) || e.querySelector(selector));
    if (alreadyRevealed && has("h1")) return kind;
    const inFlow = kind.some((e) => getComputedStyle(e).position !== "absolute");
    const isMain = prose >= ARTICLE_SHARE * pageProse() || (inFlow && has("main, h1"));
    return prose >= ARTICLE_LENGTH && isMain ? kind : [];
  });
}

/** A part of the page that keeps its place empty until a script defines it, or fades it in on scrolling. */
function waitsInPlace(element) {
  const css = getComputedStyle(element);
  if (!["static", "relative"].includes(css.position) || element.closest("a, [aria-hidden=true]") || isDialog(element)) return false;
  if (!element.matches(":defined")) return true;
  const names = `${element.getAttribute("class")} ${element.getAttributeNames().join(" ")} ${element.style?.transform && "animate"}`;
  return css.display !== "inline" && /animat|fade-?(in|up)|reveal|appear|data-aos|\bwow\b|data-w-id|-invisible/i.test(names);
}

const textLength = (paragraphs) => paragraphs.reduce((sum, paragraph) => sum + paragraph.textContent.length, 0);

function isStory(paragraphs, holder, pageProse) {
  if (paragraphs.length < 5 || !holder?.closest("article, main")) return false;
  return textLength(paragraphs) >= STORY_LENGTH && textLength(paragraphs) >= 3 * pageProse();
}

/** `display: none` usually means it. The exception is a page with next to nothing on it but this. */
function withholdsArticle(element, pageProse) {
  const paragraphs = [...element.querySelectorAll("p")];
  const length = textLength(paragraphs);
  if (length < 2 * ARTICLE_LENGTH || isDialog(element)) return false;
  if (element.matches("main") || element.querySelector("h1, main")) return length >= pageProse();
  if (element.matches("article") && paragraphs.length >= 3) return 2 * length >= pageProse();
  return isStory(paragraphs, element.parentElement, pageProse);
}

/** It may be withheld whole, or paragraph by paragraph. */
function withheldArticle(withheld, pageProse) {
  const whole = withheld.find((e) => withholdsArticle(e, pageProse));
  if (whole) return [whole];
  const runs = Map.groupBy(withheld.filter((e) => e.localName === "p"), (e) => e.parentElement);
  return [...runs].find(([holder, run]) => isStory(run, holder, pageProse) && !isDialog(holder))?.[1] ?? [];
}

/** A box with no height, in the page's main part, that holds most of its text. */
function collapsesArticle(element, pageProse) {
  if (element.localName === "details" || element.querySelectorAll("p").length < 5) return false;
  if (!element.closest("article, main") || isDialog(element) || element.clientHeight) return false;
  return proseIn(element) >= Math.max(STORY_LENGTH, ARTICLE_SHARE * pageProse());
}

/** React streams each late part as a hidden element, for a script to put where its template stands. */
function placeStreamedParts() {
  let placed = false;
  for (const part of document.querySelectorAll("[hidden][id^='S:'], [hidden] [id^='S:']")) {
    const [boundary, place] = ["B", "P"].map((kind) => document.querySelector(`template[id="${kind}${CSS.escape(part.id.slice(1))}"]`));
    const template = boundary ?? place;
    if (!template || part.contains(template)) continue;
    // A boundary's stand-in runs to the comment that closes it, and may hold boundaries of its own.
    for (let depth = 0; boundary?.nextSibling; boundary.nextSibling.remove()) {
      const mark = boundary.nextSibling.nodeType === Node.COMMENT_NODE ? boundary.nextSibling.data : "";
      if (mark.startsWith("$")) depth++;
      else if (mark === "/$" && depth-- === 0) break;
    }
    placed ||= part.hasChildNodes();
    template.replaceWith(...part.childNodes);
  }
  return placed;
}

/** Make a box that scrolls or crops the article as tall as its content, and its ancestors too. */
function unroll(element) {
  for (let e = element; e; e = e.parentElement) {
    const css = getComputedStyle(e);
    if (css.position === "fixed") force(e, { position: "absolute" });
    if (e === document.documentElement) return force(e, { "overflow-y": "auto" });
    const missing = contentOf(e).scrollHeight - e.clientHeight;
    if (missing > 1 && (css.display !== "inline" || e.contentDocument)) {
      force(e, { "min-height": `${e.offsetHeight + missing}px`, "max-height": "none", "box-sizing": "border-box" });
    }
  }
}

function cropsArticle(element, pageProse) {
  if (element.clientWidth < innerWidth / 3 || element.clientHeight < 100) return false;
  if (contentOf(element).scrollHeight < element.clientHeight + 50) return false;
  if (element.closest("pre, dialog, [role=dialog], [role=alertdialog], [aria-modal=true]")) return false;
  if (isDialog(element) && element.clientHeight < 0.8 * innerHeight) return false;
  return proseIn(element) >= Math.max(ARTICLE_LENGTH, ARTICLE_SHARE * pageProse());
}

/** Walk the page, revealing and walking again until nothing more waits. Returns [walk, whether text was revealed]. */
function walkRevealed(scriptsRun, opensFolds) {
  for (const animation of document.getAnimations()) {
    if (animation.timeline === document.timeline && animation.playbackRate &&
        Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
  // A page saved with a dialog open has its body pinned, to keep it from scrolling.
  for (const root of [document.documentElement, document.body]) {
    if (root && getComputedStyle(root).position === "fixed" && root.offsetHeight > innerHeight + 1) force(root, { position: "relative" });
  }
  const [done, unrolled] = [new Set(), new Set()];
  // Where the page's scripts run, they do this themselves, and would be upset to find it done.
  let revealed = !scriptsRun && placeStreamedParts();
  for (let round = 0; ; round++) {
    const walk = new Walk();
    let prose;
    const pageProse = () => (prose ??= proseIn(document.documentElement));
    const veiled = articleAmong(walk.veiled, pageProse, revealed);
    if (!veiled.length) veiled.push(...withheldArticle(walk.withheld, pageProse));
    veiled.push(...walk.veiled.filter((e) => !done.has(e) && waitsInPlace(e) && proseIn(e)));
    const cropped = walk.cropped.filter((e) => !unrolled.has(e) && (cropsArticle(e, pageProse) || cropsUnfolded(e)));
    const allFolds = foldsIn(walk);
    const collapsed = walk.closed.filter((e) => !allFolds.includes(e) && collapsesArticle(e, pageProse));
    for (const element of collapsed) force(element, { height: "auto", "max-height": "none", "content-visibility": "visible" });
    veiled.push(...collapsed);
    const folds = opensFolds ? allFolds.filter((e) => !veiled.includes(e)) : [];
    if (round === 5 || !(veiled.length || cropped.length || walk.deferred.length || folds.length)) return [walk, revealed];
    for (const element of walk.deferred) force(element, { "content-visibility": "visible" });
    for (const element of veiled) {
      force(element, { opacity: "1", visibility: "visible", animation: "none" });
      if (getComputedStyle(element).display === "none") force(element, { display: "block" });
      if (waitsInPlace(element)) force(element, { transform: "none" });
      for (const inner of element.querySelectorAll(":not(:defined)")) force(inner, { visibility: "visible" });
      done.add(element);
      revealed = true;
    }
    for (const element of cropped.reverse()) {
      unrolled.add(element);
      unroll(element);
    }
    unfold(folds);
  }
}
