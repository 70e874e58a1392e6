// One pass over the page as it is painted: through open shadow roots, slots and same-origin frames.

// A ruby's `rt` is painted, but above the line: within it, a reading would cut each word apart.
const UNPAINTED = new Set(["head", "script", "style", "template", "link", "meta", "title", "source", "rp", "rt"]);
const OBJECTS = new Set([
  "img", "svg", "canvas", "video", "audio", "embed", "iframe", "frame",
  "input", "select", "textarea", "meter", "progress",
]);
const ATTRIBUTES = new Set([
  "id", "class", "role", "itemprop", "itemtype", "aria-hidden", "aria-label", "aria-modal", "colspan", "rowspan", "start",
  "datetime", "data-lang", "data-language", "lang", "value", "reversed",
]);
const { TEXT_NODE } = Node;
const LONGEST_ATTRIBUTE = 256 * 1024;
// Text that is this far to the right was put out of sight; it is not part of a wide page.
const FAR_RIGHT = 4000;

function attributesOf(element, tag) {
  const all = tag === "a" || tag === "img";
  let kept = null;
  for (const name of element.getAttributeNames()) {
    if (!(all ? name !== "style" : ATTRIBUTES.has(name))) continue;
    const value = element.getAttribute(name);
    if (value.length <= LONGEST_ATTRIBUTE) (kept ??= {})[name] = value.toWellFormed();
  }
  return kept;
}

/** Several times quicker than iterating over `childNodes`. */
function childrenOf(parent) {
  const children = [];
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

function paintedChildren(element, tag) {
  if (element.shadowRoot) return childrenOf(element.shadowRoot);
  if (tag === "slot" && element.assignedNodes?.().length) return element.assignedNodes();
  if (tag === "details" && !element.open) return element.querySelectorAll(":scope > summary");
  if (tag === "iframe" || tag === "frame") return [element.contentDocument?.documentElement].filter(Boolean);
  return OBJECTS.has(tag) ? [] : childrenOf(element);
}

/** The idioms that hide text from the eye but not from a screen reader. */
function isClippedAway(css, placed) {
  if (placed && css.clip !== "auto") {
    const [top, right, bottom, left] = css.clip.slice(5, -1).split(",").map(parseFloat);
    if (right - left <= 1 || bottom - top <= 1) return true;
  }
  return /^(inset\((50|100)%|circle\(0(px|%)?[ )]|polygon\((0px 0px,? ?)+\))/.test(css.clipPath);
}

function shows(box, sight) {
  const width = Math.min(box[2], sight[2]) - Math.max(box[0], sight[0]);
  const height = Math.min(box[3], sight[3]) - Math.max(box[1], sight[1]);
  return width > 1 && height > 1;
}

/** What remains in sight inside an element that clips. Whatever can be scrolled to is in sight. */
function sightInside(box, css, sight) {
  const inner = [...sight];
  const reachable = shows(box, sight);
  [css.overflowX, css.overflowY].forEach((overflow, axis) => {
    if (overflow === "visible") return;
    const scrolls = reachable && (overflow === "auto" || overflow === "scroll");
    inner[axis] = scrolls ? Math.min(box[axis], 0) - (css.direction === "rtl" ? FAR_RIGHT : 0) : Math.max(sight[axis], box[axis]);
    inner[axis + 2] = scrolls ? Infinity : Math.min(sight[axis + 2], box[axis + 2]);
  });
  return inner;
}

class Walk {
  // One entry for each node that is kept, in document order.
  nodes = []; parents = []; tags = []; texts = []; boxes = []; styleIds = []; attributes = []; places = []; clippers = [];
  styles = [];
  // For reveal.js: elements that are not painted, are not laid out, cut their content off, or defer their layout.
  invisible = []; undisplayed = []; cropped = []; deferred = [];
  // For unfold.js: elements that are shown, while their content is not.
  closed = [];
  // The numbers of the texts that stand for formulas.
  formulas = [];
  // For follow.js: elements whose content moves against the page.
  movers = [];

  #styleIds = new Map();
  #scroll = [scrollX, scrollY];
  #space = "";
  #lineOpen = false;
  #blankLines = "";

  constructor() {
    const root = document.documentElement;
    const noSideways = [root, document.body].some((e) => e && /hidden|clip/.test(getComputedStyle(e).overflowX));
    const clip = { sight: [0, 0, noSideways ? innerWidth : FAR_RIGHT, Infinity], by: -1 };
    this.#element(root, root.localName, 1, { index: -1, depth: 0, background: WHITE, clip, clipOfPlaced: clip, visible: true });
  }

  #add(node, parent, tag, text, box, styleId, attributes, place, clip) {
    if (this.nodes.push(node) > Walk.mostNodes) throw { past_limit: "nodes" };
    this.parents.push(parent);
    this.tags.push(tag);
    this.texts.push(text);
    this.boxes.push(confine(box, this.boxes[clip.by]));
    this.styleIds.push(styleId);
    this.attributes.push(attributes);
    this.places.push(place);
    this.clippers.push(clip.by);
    return this.nodes.length - 1;
  }

  #dropFrom(index) {
    const { nodes, parents, tags, texts, boxes, styleIds, attributes, places, clippers } = this;
    for (const column of [nodes, parents, tags, texts, boxes, styleIds, attributes, places, clippers]) column.length = index;
    while (this.movers.at(-1) >= index) this.movers.pop();
  }

  #styleId(style) {
    const alike = this.#styleIds.get(style.color) ?? [];
    const known = alike.find((id) => isSameStyle(this.styles[id], style));
    if (known !== undefined) return known;
    // A page of ever new styles must not make this search ever longer.
    this.#styleIds.set(style.color, [this.styles.length, ...alike.slice(0, 200)]);
    return this.styles.push(style) - 1;
  }

  #text(node, place, parent) {
    if (!parent.visible) return;
    const text = node.data;
    if (!/[^\s\u200b\u00ad]/.test(text)) {
      // White space has no node of its own: it travels with the next text.
      this.#space += text;
      return;
    }
    if (!parent.legible) return;
    const box = boxOf(node, this.#scroll);
    const sight = parent.clip.sight;
    // The end of a line of code counts even where its panel cuts it off.
    if (!shows(box, parent.collapses ? sight : [sight[0], sight[1], sight[2] > sight[0] + 1 ? Infinity : 0, sight[3]])) return;
    this.#add(node, parent.index, "#text", (this.#takeSpace(parent) + text).toWellFormed(), box, parent.styleId, null, place, parent.clip);
  }

  #takeSpace(parent) {
    const space = (parent.collapses ? "" : this.#blankLines) + this.#space;
    [this.#space, this.#blankLines, this.#lineOpen] = ["", "", true];
    return space;
  }

  /** A formula is one text, however it is drawn. core/page/formulas.py fills in its TeX. */
  #formula(element, tag, place, parent) {
    const css = getComputedStyle(element);
    if (css.display === "none" || css.visibility !== "visible") return;
    const [left, top, right, bottom] = boxOf(element, this.#scroll);
    // One that is drawn by a missing style sheet or picture has no size.
    const box = [left, top, Math.max(right, left + 2), Math.max(bottom, top + 2)];
    if (!shows(box, parent.clip.sight)) return;
    const attributes = { tag, class: element.getAttribute("class") ?? "" };
    this.formulas.push(this.#add(element, parent.index, "#text", this.#takeSpace(parent), box, parent.styleId, attributes, place, parent.clip));
  }

  #element(element, tag, place, parent) {
    if (Walk.formulas.has(element)) return this.#formula(element, tag, place, parent);
    if (UNPAINTED.has(tag)) return;
    if (parent.depth >= Walk.mostDepth) throw { past_limit: "depth" };
    const css = getComputedStyle(element);
    const isRoot = tag === "html" || tag === "body";
    // Each read of a computed style costs as much as dozens of lines here, so none is read twice.
    const display = css.display;
    if (display === "none" || css.opacity === "0") {
      if (parent.visible) (isRoot || display !== "none" ? this.invisible : this.undisplayed).push(element);
      if (parent.index >= 0) return;
    }
    const colour = css.color;
    const style = styleOf(element, css, parent.background, display, colour);
    const fixed = style.position === "fixed";
    const placed = fixed || style.position === "absolute";
    if (parent.index >= 0 && isClippedAway(css, placed)) return;
    const visible = css.visibility === "visible";
    if (!visible && parent.visible) this.invisible.push(element);
    const contentVisibility = css.contentVisibility;
    if (contentVisibility === "auto") this.deferred.push(element);
    if (visible && (contentVisibility === "hidden" || (tag === "details" && !element.open))) this.closed.push(element);

    let clip = style.position === "absolute" ? parent.clipOfPlaced : parent.clip;
    if (fixed && element.ownerDocument === document) {
      clip = { sight: [scrollX, scrollY, scrollX + innerWidth, scrollY + innerHeight], by: -1 };
    }
    const box = boxOf(element, this.#scroll);
    const breaksLine = (style.display === "block" || style.display === "cell") && !placed;
    const endsLine = breaksLine && this.#lineOpen;
    if (breaksLine) [this.#space, this.#lineOpen] = ["", false];
    const styleId = this.#styleId(style);
    const index = this.#add(element, parent.index, tag, "", box, styleId, attributesOf(element, tag), place, clip);
    const inSight = visible && shows([box[0] - 1, box[1] - 1, box[2] + 1, box[3] + 1], clip.sight);

    const isFrame = tag === "iframe" || tag === "frame";
    const clips = isFrame || (style.display !== "inline" && css.overflow !== "visible");
    if (fixed || style.position === "sticky") this.movers.push(index);
    if (clips && !isRoot) {
      const overflow = isFrame ? { overflowX: "auto", overflowY: "auto" } : css;
      clip = { sight: sightInside(box, overflow, clip.sight), by: index };
    }
    if (clips && visible && box[3] - box[1] < 1) this.closed.push(element);
    if (clips && inSight) {
      const content = contentOf(element);
      if (content.scrollHeight > element.clientHeight + 1) this.cropped.push(element);
      if (content.scrollHeight > element.clientHeight || content.scrollWidth > element.clientWidth) this.movers.push(index);
    }

    const inside = {
      index, styleId, clip, visible,
      depth: parent.depth + 1,
      background: style.background,
      clipOfPlaced: clip !== parent.clipOfPlaced && !isFrame && css.position === "static" && css.transform === "none"
        ? parent.clipOfPlaced : clip,
      collapses: style.white_space === "collapse",
      legible: style.font_size > 1 && (parseColour(colour)[3] > 0 || parent.paintsText || css.backgroundClip === "text"),
      paintsText: parent.paintsText || (style.textured && css.backgroundClip === "text"),
    };
    if (contentVisibility !== "hidden" && (visible || !isFrame)) this.#children(paintedChildren(element, tag), inside);
    if (breaksLine) [this.#space, this.#lineOpen] = ["", false];

    if (this.nodes.length > index + 1 || parent.index < 0) return;
    // Code that has an element for each line has an empty one for a blank line.
    const isBlankLine = breaksLine && style.white_space === "keep" && !parent.collapses && box[3] - box[1] > style.font_size / 2;
    if (isBlankLine && style.display === "block" && box[2] - box[0] > 5 * style.font_size) this.#blankLines += "\n";
    const isRule = style.borders || style.textured || style.background !== parent.background;
    const marks = OBJECTS.has(tag) || tag === "hr" || style.display === "cell" || (isRule && style.display === "block");
    if (!(tag === "br" || endsLine || (marks && inSight))) this.#dropFrom(index);
    else if (!inSight) this.boxes[index] = [box[0], box[1], box[0], box[1]];
  }

  #children(children, parent) {
    const counts = new Map();
    for (const child of children) {
      const tag = child.localName;
      if (!tag && child.nodeType !== TEXT_NODE) continue;
      const place = (counts.get(tag) ?? 0) + 1;
      counts.set(tag, place);
      if (tag) this.#element(child, tag, place, parent);
      else this.#text(child, place, parent);
    }
  }
}

/** The element that scrolls when this one is scrolled: itself, or the document in a frame. */
function contentOf(element) {
  return element.contentDocument?.scrollingElement ?? element;
}
