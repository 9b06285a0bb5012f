"""One module for each load. `python -m bench` lists them."""
