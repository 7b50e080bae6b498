"""One script a page. `app.py` lists them."""
