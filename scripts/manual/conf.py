"""Sphinx's settings."""

import fairwidgets

project = "fairwidgets"
release = fairwidgets.__version__
extensions = ["myst_parser"]
myst_heading_anchors = 4  # Links to headings are written as GitHub reads them.
highlight_language = "none"
smartquotes = False

html_theme = "furo"
html_title = f"{project} {release}"
templates_path = ["templates"]
html_static_path = ["style.css"]
html_css_files = ["style.css"]
html_copy_source = False
html_use_index = False
html_show_copyright = False
html_show_sphinx = False
# To quote a result the search would fetch its page, which a browser refuses to do from disk.
html_show_search_summary = False
