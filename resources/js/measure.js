// Measure the page into the JSON that core/page/snapshot.py reads.

function metaTags() {
  const tags = [];
  for (const meta of document.querySelectorAll("meta[content]")) {
    const name = meta.getAttribute("property") ?? meta.getAttribute("name") ?? meta.getAttribute("itemprop");
    if (name) tags.push([name.toLowerCase().toWellFormed(), meta.content.toWellFormed()]);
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

/** Two lines of JSON: the snapshot or why there is none, and the rows of the DOM. */
function measure(scriptsRun, waitsForFonts, mostNodes, mostDepth) {
  const [snapshot, rows = []] = snapshotAndRows(scriptsRun, waitsForFonts, mostNodes, mostDepth);
  return `${JSON.stringify(snapshot)}\n${JSON.stringify(rows)}`;
}

function snapshotAndRows(scriptsRun, waitsForFonts, mostNodes, mostDepth) {
  if (!/html/.test(document.contentType)) return [{ content_type: document.contentType }];
  scrollTo({ left: 0, top: 0, behavior: "instant" });
  if (document.getElementsByTagName("*").length > mostNodes) return [{ past_limit: "nodes" }];
  if (waitsForFonts && awaitsFonts()) return [{ awaits_fonts: true }];
  Object.assign(Walk, { mostNodes, mostDepth });
  let walk, revealed;
  try {
    [walk, revealed] = walkRevealed(scriptsRun);
  } catch (error) {
    if (error.past_limit) return [error];
    throw error;
  }
  startFollowing(walk);
  const snapshot = {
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
  return [snapshot, domRows(walk.nodes)];
}
