"""From what users bring to documents: saved pages, MHTML, WARC, standard input and lists of URLs."""
