"""Looking inside a brain. Each view has a folder, and views.py lists them."""
