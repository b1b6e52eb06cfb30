"""Writing inferred edges back, reviewing them and taking them back."""
