"""What the output holds. None of these changes what a method finds."""

from blocklens.core.base.setting import Section

SECTION = Section("output", "Output")
MARKDOWN = SECTION.switch("markdown", False, "Fill in the record's `markdown` field.", title="Markdown in the record")
FRONT_MATTER = SECTION.switch("front_matter", False, "Start a page's Markdown with its metadata, as YAML.")
LINKS = SECTION.switch("links", True, "Keep the addresses of links. Their text stays either way.", title="Keep links")
PICTURES = SECTION.switch("pictures", True, "Keep pictures in Markdown and HTML.", title="Keep pictures")
TABLES = SECTION.switch("tables", True, "Keep tables of data, in every format.", title="Keep tables")
