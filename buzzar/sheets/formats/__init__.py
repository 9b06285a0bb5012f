"""One reader for each file format. Each gives cells as the spreadsheet shows them."""
