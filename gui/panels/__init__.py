"""The widgets around the page. Each is handed the inspection, and shows a page's text only as plain text."""
