// The whole document, hidden parts included, as the rows that core/page/dom.py reads.
// Markup would not do: a script can build a tree that no markup parses to, such as a `div` inside a `p`.

/** Each attribute's name and then its value, in one list. */
function attributeList(element) {
  const list = [];
  for (const name of element.getAttributeNames()) list.push(name, element.getAttribute(name) ?? "");
  return list;
}

/** The first of an element's children. A template keeps its own apart, and a frame's child is its document's root. */
function firstChildOf(element, tag) {
  if (tag === "template" && element.content) return element.content.firstChild;
  if (tag === "iframe" || tag === "frame") return element.contentDocument?.documentElement ?? null;
  return element.firstChild;
}

/**
 * Four values for each DOM node: its parent's row, its number among `measured` or -1, its name, and its text or
 * attributes. Parents come before their children, and siblings in their order.
 */
function domRows(measured) {
  const numbers = new Map();
  measured.forEach((node, number) => numbers.set(node, number));
  const rows = [];
  let count = 0;
  const add = (parent, node, name, content) => {
    rows.push(parent, numbers.get(node) ?? -1, name, content);
    return count++;
  };
  const waiting = [[-1, document.documentElement, null]];
  while (waiting.length) {
    const [parent, first, shadowRoot] = waiting.pop();
    for (let node = first; node; node = node.nextSibling) {
      const type = node.nodeType;
      if (type === Node.ELEMENT_NODE) {
        const tag = node.localName;
        const row = add(parent, node, tag, attributeList(node));
        const [child, shadow] = [firstChildOf(node, tag), node.shadowRoot];
        if (child || shadow) waiting.push([row, child, shadow]);
      } else if (type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE) {
        add(parent, node, "#text", node.data);
      } else if (type === Node.COMMENT_NODE && parent >= 0) {
        add(parent, node, "#comment", node.data);
      }
    }
    // It comes last, so that the host's own children keep their positions.
    if (shadowRoot) waiting.push([add(parent, shadowRoot, "template", ["shadowrootmode", "open"]), shadowRoot.firstChild, null]);
  }
  return rows;
}
