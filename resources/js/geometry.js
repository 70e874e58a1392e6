// Where nodes are. Shared by the first measurement and by the window, which follows them afterwards.

const range = document.createRange();

/** The node's box as [left, top, right, bottom], in CSS pixels from the top document's corner. */
function boxOf(node, [x, y] = [scrollX, scrollY]) {
  let rect;
  if (node.nodeType === Node.TEXT_NODE) {
    range.selectNodeContents(node);
    rect = range.getBoundingClientRect();
  } else {
    rect = node.getBoundingClientRect();
  }
  const frame = node.ownerDocument === document ? null : node.ownerDocument.defaultView?.frameElement;
  if (frame) {
    [x, y] = boxOf(frame);
    x += frame.clientLeft;
    y += frame.clientTop;
  }
  return [rect.left + x, rect.top + y, rect.right + x, rect.bottom + y];
}

/** Press a box into its clipping ancestor's, so that a long line of code is no wider than its panel. */
function confine(box, bounds) {
  if (!bounds) return box;
  const across = (x) => Math.min(Math.max(x, bounds[0]), bounds[2]);
  const down = (y) => Math.min(Math.max(y, bounds[1]), bounds[3]);
  return [across(box[0]), down(box[1]), across(box[2]), down(box[3])];
}

function pageSize() {
  const root = document.scrollingElement ?? document.documentElement;
  return [Math.max(root.scrollWidth, innerWidth), Math.max(root.scrollHeight, innerHeight)];
}

function rounded(boxes) {
  const values = [];
  for (const box of boxes) for (const value of box) values.push(Math.round(value * 10) / 10);
  return values;
}
