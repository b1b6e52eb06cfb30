"""From a question's text to a typed query: link, then parse."""
