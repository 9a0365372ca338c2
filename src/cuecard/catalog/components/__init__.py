"""The built-in components. A docstring is the component's line in the guide, so it is short or absent."""
