// What marks a formula, a hidden article or folded text. core/page/selectors.py reads this too, so the value is strict JSON.
// The lists are CSS selectors, the strings are regular expressions that ignore letter case, and lengths are in characters.
// Hidden text is the article where it has `articleLength` and is `articleShare` of the page's running text.
const SELECTORS = {
  "formula": [
    "math",
    "mjx-container",
    "span.katex-display",
    "span.katex",
    "span.mwe-math-element",
    "div.mwe-math-element",
    "span[id^='MathJax-Element-'][id$='-Frame']",
    "span.MathJax_Preview:not(:empty):has(+ script)",
    "script[type^='math/']:not([id^='MathJax-Element-'], .MathJax_Preview:not(:empty) + *)",
    "span.ztext-math[data-tex]",
    "span[data-formula]",
    "section[data-formula]",
    "img:is(.latex, .tex, .math, .ql-img-inline-formula, .ql-img-displayed-equation, [eeimg])[alt]",
    "img:is([src*='latex.codecogs.com/'], [src*='latex.csdn.net/'], [src*='/equation?tex='], [src*='/latex.php?'])[alt]",
    "div.math > p > img[alt]",
    "span:has(> math:only-child) + img[alt]"
  ],
  "dialog": ["dialog", "[role='dialog']", "[role='alertdialog']", "[role='tooltip']", "nav"],
  "fadesIn": "animat|fade-?(in|up)|reveal|appear|data-aos|\\bwow\\b|data-w-id|-invisible",
  "articleLength": 140,
  "articleShare": 0.4,
  "storyLength": 1500,
  "mostRounds": 5,
  "shortestFold": 10,
  "longestOpener": 200,
  "longestOpenerWords": 40,
  "opener": ["[aria-expanded='false']", "[data-toggle='collapse']", "[data-bs-toggle='collapse']", "[role='tab']"],
  "panel": ["details", "[role='tabpanel']", "[hidden='until-found']"],
  "panelName": "accordion|collaps|faq|answer|spoiler|\\btabs?(\\b|_)|tab-?(pane|content|item|body)|tabbed|toggle|expand|\\bfold|(read|show|see)[-_]?more|(more|full|rest)[-_]?(text|content|story)",
  "openerWords": "^\\W*((read|show|see|view) (the )?(more|rest|all|full|answer)|continue reading|keep reading|expand|weiterlesen|mehr (lesen|anzeigen)|lire la suite|(voir|lire) plus|(leer|ver) más|leia mais|leggi (tutto|di più)|lees meer|читать (далее|полностью)|показать (ещё|полностью)|(点击)?(展开|阅读全文|查看全文|显示全部|阅读更多|查看更多)|続きを読む|もっと見る|더 ?보기)",
  "besideText": [
    "nav", "header", "footer", "aside", "dialog", "button", "a", "pre",
    "[role='navigation']", "[role='menu']", "[role='listbox']", "[role='dialog']", "[role='alertdialog']", "[role='tooltip']",
    "[class*='menu' i]", "[class*='navbar' i]", "[class*='modal' i]", "[class*='tooltip' i]", "[class*='popup' i]",
    "[class*='cookie' i]", "[id*='cookie' i]", "[class*='consent' i]", "[id*='consent' i]",
    "[role='complementary']", "[class*='sidebar' i]", "[id*='sidebar' i]",
    "[class*='carousel' i]", "[class*='slick-' i]", "[class*='swiper' i]"
  ],
  "field": ["select", "textarea", "input:not([type='checkbox'], [type='radio'], [type='hidden'])"]
};
