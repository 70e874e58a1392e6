// Open text that a reader would get with a click: closed details, tabs, accordions and "read more".
// core/page/folds.py does the same with no browser, and tests/test_revealing.py holds both to the same answers.

const PANEL_NAME = new RegExp(SELECTORS.panelName, "i");
const OPENER_WORDS = new RegExp(SELECTORS.openerWords, "i");
const { shortestFold: SHORTEST_FOLD, longestOpener: LONGEST_OPENER, longestOpenerWords: LONGEST_OPENER_WORDS } = SELECTORS;

/** This outlives a measurement, since the window can measure a page again after it was opened. */
const unfolded = new Set();

function idsWithOpeners() {
  const ids = new Set();
  for (const opener of document.querySelectorAll(SELECTORS.opener.join())) {
    for (const name of ["aria-controls", "data-target", "data-bs-target", "href"]) {
      for (const id of opener.getAttribute(name)?.split(/\s+/) ?? []) ids.add(id.replace(/^#/, ""));
    }
  }
  return ids;
}

function saysReadMore(element) {
  const text = element?.textContent.trim() ?? "";
  return text.length <= LONGEST_OPENER_WORDS && OPENER_WORDS.test(text);
}

function hasOpenerBeside(element) {
  const [before, parent, opener] = [element.previousElementSibling, element.parentElement, SELECTORS.opener.join()];
  if (before && (before.matches(opener) || before.querySelector(opener)) && before.textContent.trim().length <= LONGEST_OPENER) return true;
  return [before, element.nextElementSibling, element === parent.lastElementChild ? parent.nextElementSibling : null].some(saysReadMore);
}

function lengthOf(elements) {
  return [...elements].reduce((sum, one) => sum + one.textContent.replace(/\s/g, "").length, 0);
}

function holdsProse(element) {
  if (element.querySelector(SELECTORS.field.join()) || saysReadMore(element)) return false;
  const links = lengthOf(element.querySelectorAll("a, button"));
  const prose = lengthOf([element]) - links - lengthOf(element.querySelectorAll("script, style"));
  return prose >= SHORTEST_FOLD && prose > links;
}

function isFold(element, ids) {
  const parent = element.parentElement;
  if (!parent || element.localName === "body") return false;
  if (!element.matches(SELECTORS.panel.join())) {
    const names = `${element.getAttribute("class")} ${element.getAttribute("id")} ${parent.getAttribute("class")}`;
    if (!(PANEL_NAME.test(names) || (element.id && ids.has(element.id)) || hasOpenerBeside(element))) return false;
    // What would open over the page is a menu or a tooltip.
    if (getComputedStyle(element).position === "absolute") return false;
  }
  const around = element.closest(SELECTORS.besideText.join());
  return !(around && !around.querySelector("h1, main")) && holdsProse(element) && !isDialog(element);
}

/** The folds among what a walk found hidden or cut off. */
function foldsIn(walk) {
  const ids = idsWithOpeners();
  const cutOff = walk.cropped.filter((e) => /hidden|clip/.test(getComputedStyle(e).overflowY) && losesText(e));
  const hidden = new Set([...walk.undisplayed, ...walk.invisible, ...walk.closed, ...cutOff]);
  return [...hidden].filter((e) => !unfolded.has(e) && isFold(e, ids));
}

function losesText(element) {
  return element.scrollHeight > element.clientHeight + 10;
}

function unfold(elements) {
  // All is read before anything is changed, so that the page is laid out only once.
  const states = elements.map((e) => getComputedStyle(e)).map(({ display, position }) => ({ display, position }));
  elements.forEach((element, i) => {
    unfolded.add(element);
    if (element.localName === "details") {
      // Of the details that share a name, only one can be open.
      element.removeAttribute("name");
      element.open = true;
    }
    element.removeAttribute("hidden");
    force(element, { opacity: "1", visibility: "visible", animation: "none", transform: "none", "content-visibility": "visible" });
    force(element, { height: "auto", "max-height": "none", "min-height": "min-content", "-webkit-line-clamp": "none" });
    if (states[i].display === "none") force(element, { display: "revert" });
    if (states[i].position === "absolute") force(element, { position: "static" });
  });
}

/** A box of a set height would now cut off what was opened in it, and what that has pushed down. */
function cropsUnfolded(element) {
  return losesText(element) && [...unfolded].some((fold) => element.contains(fold));
}
