"""Reading uploaded files safely, and serving those that the database holds."""
