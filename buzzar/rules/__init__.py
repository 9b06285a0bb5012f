"""The rules of a quiz. Times are seconds since 1970, and are always passed in."""
