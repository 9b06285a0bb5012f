"""What workers need to work together: leases, the bus, and channels between two of them."""
