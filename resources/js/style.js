// The few computed styles that the engine reads. The order of fields is that of core/page/snapshot.py's Style.

const WHITE = 0xffffff;
const parsedColours = new Map();

/** [red, green, blue, alpha] of a computed colour. A canvas converts oklch() and its kin. */
function parseColour(css) {
  let colour = parsedColours.get(css);
  if (colour) return colour;
  if (css.startsWith("rgb")) {
    colour = [...css.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
  } else {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    canvas.fillStyle = css;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
    colour = [red, green, blue, alpha / 255];
  }
  parsedColours.set(css, colour);
  return colour;
}

/** The 0xRRGGBB that a reader sees where `css` is painted over `under`. */
function blend(css, under) {
  const [red, green, blue, alpha] = parseColour(css);
  if (alpha === 0) return under;
  const mix = (value, shift) => Math.round(value * alpha + ((under >> shift) & 255) * (1 - alpha)) << shift;
  return mix(red, 16) | mix(green, 8) | mix(blue, 0);
}

/** How the element takes part in the flow of text: the values of core/page/snapshot.py's Display. */
function flowOf(element, display, floats) {
  if (display === "inline" || display === "contents" || display.startsWith("ruby")) return "inline";
  if (element instanceof MathMLElement) return display === "block math" && element.localName === "math" ? "block" : "inline";
  if (display.startsWith("inline") || display === "-webkit-inline-box") return "inline-block";
  if (display === "table-cell") return "cell";
  // A floated initial is the first letter of its word.
  if (floats && !element.firstElementChild && /^\W?\p{L}$/u.test(element.textContent)) return "inline";
  return "block";
}

/** Visible borders as bits: top 1, right 2, bottom 4, left 8. */
function bordersOf(css) {
  if (css.borderStyle === "none") return 0;
  let bits = 0;
  ["Top", "Right", "Bottom", "Left"].forEach((side, i) => {
    if (parseFloat(css[`border${side}Width`]) > 0 && parseColour(css[`border${side}Color`])[3] > 0) bits |= 1 << i;
  });
  return bits;
}

/** A background picture that fills the box. One that is placed once is mostly an icon or a bullet. */
function isTextured(css) {
  const image = css.backgroundImage;
  if (image === "none") return false;
  return image.includes("gradient(") || css.backgroundRepeat !== "no-repeat" || css.backgroundSize === "cover";
}

const families = new Map();

function firstFamily(css) {
  if (!families.has(css)) families.set(css, css.split(",", 1)[0].replaceAll('"', ""));
  return families.get(css);
}

function isSameStyle(one, other) {
  for (const name in one) if (one[name] !== other[name]) return false;
  return true;
}

function styleOf(element, css, under, display, colour) {
  const background = blend(css.backgroundColor, under);
  const position = css.position;
  const floats = display !== "inline" && css.float !== "none";
  const placed = position === "fixed" || position === "absolute" || position === "sticky";
  return {
    display: flowOf(element, display, floats),
    position: placed ? position : floats ? "float" : "static",
    font_size: Math.round(parseFloat(css.fontSize) * 10) / 10,
    font_weight: Math.round(Number(css.fontWeight)),
    font_family: firstFamily(css.fontFamily),
    italic: css.fontStyle !== "normal",
    color: blend(colour, background),
    background,
    textured: isTextured(css),
    borders: bordersOf(css),
    white_space: { collapse: "collapse", "preserve-breaks": "lines" }[css.whiteSpaceCollapse] ?? "keep",
    rtl: css.direction === "rtl",
  };
}
