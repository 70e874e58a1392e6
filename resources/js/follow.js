// Report where the measured nodes are now. Zoom, `vh` units, sticky bars and inner scrolling all move them.

let followed = null;

function startFollowing({ nodes, parents, clippers, movers, boxes }) {
  const ends = nodes.map((_, i) => i + 1);
  for (let i = nodes.length - 1; i > 0; i--) ends[parents[i]] = Math.max(ends[parents[i]], ends[i]);
  const unseen = boxes.map((box, i) => ends[i] === i + 1 && box[0] === box[2] && box[1] === box[3]);
  followed = { nodes, clippers, movers, ends, unseen, boxes: [...boxes], states: new Map(), changes: 0 };
  // A page with its scripts on can move anything at any time.
  new MutationObserver(() => (followed.mutated = true))
    .observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}

function hasChanged(key, state) {
  const changed = followed.states.get(key) !== state;
  followed.states.set(key, state);
  return changed;
}

function relocate(start, end) {
  const { nodes, clippers, boxes, unseen } = followed;
  for (let i = start; i < end; i++) {
    if (!unseen[i]) boxes[i] = confine(boxOf(nodes[i]), boxes[clippers[i]]);
  }
  return [start, rounded(boxes.slice(start, end))];
}

/** JSON: the page's size, and [first node, boxes] for each run of nodes that moved since the last call. */
function follow() {
  if (!followed) return "";
  const { nodes, movers, ends } = followed;
  if (followed.mutated && !(performance.now() < followed.quietUntil)) {
    followed.changes++;
    followed.mutated = false;
    followed.quietUntil = performance.now() + 500;
  }
  const size = pageSize();
  const all = hasChanged("page", [innerWidth, innerHeight, devicePixelRatio, size, followed.changes].join());
  const moved = all ? [relocate(0, nodes.length)] : [];
  for (const i of new Set(movers)) {
    const { scrollLeft, scrollTop } = contentOf(nodes[i]);
    const state = [boxOf(nodes[i]).map(Math.round), scrollLeft, scrollTop].join();
    if (hasChanged(i, state) && !all) moved.push(relocate(i, ends[i]));
  }
  return JSON.stringify({ size, moved });
}

function scrollPage(left, top) {
  scrollTo({ left, top, behavior: "instant" });
  return scrollY;
}

/** For a picture made of several screens: keep fixed and sticky bars from showing on each. Animations leave no trace. */
function holdBars(hold) {
  for (const animation of followed.held ?? []) animation.cancel();
  followed.held = [];
  for (const i of hold ? followed.movers : []) {
    const element = followed.nodes[i];
    const still = { fixed: { opacity: 0 }, sticky: { top: "auto", bottom: "auto" } }[getComputedStyle(element).position];
    if (still) followed.held.push(element.animate([still, still], { duration: 0, fill: "both" }));
  }
}

/** A small square in the viewport's corner shows that a screenshot is up to date. With no grey, it is removed. */
function stampFrame(grey) {
  followed.stamp?.remove();
  if (!grey) return;
  const stamp = (followed.stamp = document.createElementNS("http://www.w3.org/1999/xhtml", "div"));
  const place = ["all: initial", "position: fixed", "inset: auto 0 0 auto", "width: 2px", "height: 2px"];
  stamp.style.cssText = [...place, `background: rgb(${grey} ${grey} ${grey})`, ""].join(" !important;");
  // A popover lies over everything that the page has.
  stamp.popover = "manual";
  document.documentElement.append(stamp);
  stamp.showPopover();
}
