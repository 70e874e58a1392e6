// Show an article that waits for a script or a scroll. With unfold.js, this is all that changes a page's look.
// core/page/revealing.py does the same with no browser, and tests/test_revealing.py holds both to the same answers.

const { articleLength: ARTICLE_LENGTH, articleShare: ARTICLE_SHARE, storyLength: STORY_LENGTH } = SELECTORS;
const FADES_IN = new RegExp(SELECTORS.fadesIn, "i");

function force(element, styles) {
  for (const [name, value] of Object.entries({ transition: "none", ...styles })) {
    element.style?.setProperty(name, value, "important");
  }
}

/** Characters of text outside links that takes room, whether it is painted or not. */
function proseIn(element) {
  let length = 0;
  const waiting = element.closest("a[href]") ? [] : childrenOf(element.contentDocument?.body ?? element);
  while (waiting.length) {
    const node = waiting.pop();
    if (node.nodeType === TEXT_NODE) length += node.data.trim().length;
    if (!node.localName || UNPAINTED.has(node.localName) || OBJECTS.has(node.localName)) continue;
    if (node.matches("a[href]") || getComputedStyle(node).display === "none") continue;
    for (const child of childrenOf(node)) waiting.push(child);
  }
  return length;
}

/** A page that was saved with a dialog open has its body pinned, and is no dialog itself. */
function isDialog(element) {
  for (let e = element; e && !e.matches("html, body"); e = e.parentElement) {
    if (e.matches(SELECTORS.dialog.join()) || getComputedStyle(e).position === "fixed") return true;
  }
  return false;
}

/** The invisible elements that are the article. Those of one kind count together: some pages fade in each paragraph. */
function articleAmong(invisible, pageProse, alreadyRevealed) {
  const kinds = Map.groupBy(
    invisible.filter((e) => getComputedStyle(e).display !== "inline" && !isDialog(e)),
    (e) => e.getAttribute("class") || e.localName,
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
  return css.display !== "inline" && FADES_IN.test(names);
}

const textLength = (paragraphs) => paragraphs.reduce((sum, paragraph) => sum + paragraph.textContent.length, 0);

function isStory(paragraphs, holder, pageProse) {
  if (paragraphs.length < 5 || !holder?.closest("article, main")) return false;
  return textLength(paragraphs) >= STORY_LENGTH && textLength(paragraphs) >= 3 * pageProse();
}

/** Text at `display: none` is meant to be hidden, unless the page shows next to nothing else. */
function holdsArticle(element, pageProse) {
  const paragraphs = [...element.querySelectorAll("p")];
  const length = textLength(paragraphs);
  if (length < 2 * ARTICLE_LENGTH || isDialog(element)) return false;
  if (element.matches("main") || element.querySelector("h1, main")) return length >= pageProse();
  if (element.matches("article") && paragraphs.length >= 3) return 2 * length >= pageProse();
  return isStory(paragraphs, element.parentElement, pageProse);
}

/** It may be hidden whole, or paragraph by paragraph. */
function undisplayedArticle(undisplayed, pageProse) {
  const whole = undisplayed.find((e) => holdsArticle(e, pageProse));
  if (whole) return [whole];
  const runs = Map.groupBy(undisplayed.filter((e) => e.localName === "p"), (e) => e.parentElement);
  return [...runs].find(([holder, run]) => isStory(run, holder, pageProse) && !isDialog(holder))?.[1] ?? [];
}

/** A box with no height that holds most of the page's text. */
function collapsesArticle(element, pageProse) {
  if (element.localName === "details" || element.querySelectorAll("p").length < 5) return false;
  return !isDialog(element) && proseIn(element) >= Math.max(STORY_LENGTH, ARTICLE_SHARE * pageProse());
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
function walkRevealed(revealed, opensFolds) {
  for (const animation of document.getAnimations()) {
    if (animation.timeline === document.timeline && animation.playbackRate &&
        Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
  // A page saved with a dialog open has its body pinned, to keep it from scrolling.
  for (const root of [document.documentElement, document.body]) {
    if (root && getComputedStyle(root).position === "fixed" && root.offsetHeight > innerHeight + 1) force(root, { position: "relative" });
  }
  const [done, unrolled] = [new Set(), new Set()];
  for (let round = 0; ; round++) {
    const walk = new Walk();
    let prose;
    const pageProse = () => (prose ??= proseIn(document.documentElement));
    const invisible = articleAmong(walk.invisible, pageProse, revealed);
    if (!invisible.length) invisible.push(...undisplayedArticle(walk.undisplayed, pageProse));
    invisible.push(...walk.invisible.filter((e) => !done.has(e) && waitsInPlace(e) && proseIn(e)));
    const cropped = walk.cropped.filter((e) => !unrolled.has(e) && (cropsArticle(e, pageProse) || cropsUnfolded(e)));
    const allFolds = foldsIn(walk);
    const collapsed = walk.closed.filter((e) => !allFolds.includes(e) && collapsesArticle(e, pageProse));
    for (const element of collapsed) force(element, { height: "auto", "max-height": "none", "content-visibility": "visible" });
    invisible.push(...collapsed);
    const folds = opensFolds ? allFolds.filter((e) => !invisible.includes(e)) : [];
    if (round === SELECTORS.mostRounds || !(invisible.length || cropped.length || walk.deferred.length || folds.length)) return [walk, revealed];
    for (const element of walk.deferred) force(element, { "content-visibility": "visible" });
    for (const element of invisible) {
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
