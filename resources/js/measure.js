// Measure the page into the JSON that core/page/snapshot.py reads.

let keptRows = null;

// What a comment declares, such as its author, is not said of the page.
const COMMENT = '[itemprop="comment"], [itemtype$="Comment"], [itemtype$="Comments"]';

function metaTags() {
  const tags = [];
  for (const meta of document.querySelectorAll("meta[content]")) {
    const name = meta.getAttribute("property") ?? meta.getAttribute("name") ?? meta.getAttribute("itemprop");
    if (name && !meta.closest(COMMENT)) tags.push([name.toLowerCase().toWellFormed(), meta.content.toWellFormed()]);
  }
  return tags;
}

/** Whether most of the style sheets that the page links failed to load, with too little CSS of its own to stand in. */
function lacksStyles() {
  const isLoaded = (link) => {
    try {
      return link.sheet?.cssRules.length > 0;
    } catch {
      // Reading is refused for a sheet from another origin, and for one that failed.
      return location.protocol.startsWith("http");
    }
  };
  const links = [...document.querySelectorAll("link[rel~=stylesheet i][href]")];
  const inline = [...document.querySelectorAll("style")].reduce((sum, style) => sum + style.textContent.length, 0);
  return links.length > 0 && !links.some(isLoaded) && inline < 20000;
}

/** A font is asked for only once text is laid out in it, which may be after the page has loaded. */
function awaitsFonts() {
  pageSize();
  return [...document.fonts].some((font) => font.status === "loading");
}

/** Whether each node was reached from its own parent, and not through a frame, a shadow root or a slot. */
function followsMarkup({ nodes, parents }) {
  return nodes.every((node, i) => i === 0 || node.parentNode === nodes[parents[i]]);
}

/** A formula that is still in its script has no box, so its source is shown, as the page's scripts would show it. */
function findFormulas() {
  const formulas = new Set(document.querySelectorAll(SELECTORS.formula.join()));
  for (const formula of formulas) if (formula.localName === "script") force(formula, { display: "inline" });
  return formulas;
}

function numbersOf(walk, elements) {
  return elements.size ? walk.nodes.flatMap((node, i) => (elements.has(node) ? [i] : [])) : [];
}

/** JSON: the snapshot, or why there is none. */
function measure(...options) {
  return JSON.stringify(snapshotOrReason(...options));
}

function snapshotOrReason(scriptsRun, waitsForFonts, mostNodes, mostDepth, opensFolds, hasStreamedParts) {
  if (!/html/.test(document.contentType)) return { content_type: document.contentType };
  scrollTo({ left: 0, top: 0, behavior: "instant" });
  if (document.getElementsByTagName("*").length > mostNodes) return { past_limit: "nodes" };
  if (waitsForFonts && awaitsFonts()) return { awaits_fonts: true };
  Object.assign(Walk, { mostNodes, mostDepth, formulas: findFormulas() });
  let walk, revealed;
  try {
    [walk, revealed] = walkRevealed(hasStreamedParts, opensFolds);
  } catch (error) {
    if (error.past_limit) return error;
    throw error;
  }
  startFollowing(walk);
  // Scripts may change the page before its rows are asked for.
  keptRows = scriptsRun ? domRows(walk.nodes) : null;
  return {
    follows_markup: !scriptsRun && !revealed && followsMarkup(walk),
    head: {
      title: document.title.toWellFormed(),
      language: document.documentElement.lang ?? "",
      base: document.querySelector("base[href]")?.getAttribute("href") ?? "",
      canonical: document.querySelector("link[rel=canonical i]")?.getAttribute("href") ?? "",
      meta: metaTags(),
      linked_data: [...document.querySelectorAll('script[type="application/ld+json" i]')]
        .map((script) => script.textContent.toWellFormed()),
    },
    viewport: [innerWidth, innerHeight],
    size: pageSize(),
    revealed,
    formulas: walk.formulas,
    unfolded: numbersOf(walk, unfolded),
    left_folded: opensFolds ? [] : numbersOf(walk, new Set(foldsIn(walk).map((fold) => fold.parentElement))),
    lacks_styles: lacksStyles(),
    has_scripts: !scriptsRun && document.scripts.length > 0,
    parents: walk.parents,
    tags: walk.tags,
    texts: walk.texts,
    attributes: walk.attributes,
    places: walk.places,
    style_ids: walk.styleIds,
    styles: walk.styles,
    boxes: rounded(walk.boxes),
  };
}

/** JSON: the rows of the DOM that was last measured. */
function measuredDom() {
  return JSON.stringify(keptRows ?? domRows(followed.nodes));
}
