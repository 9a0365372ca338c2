"""The one sanitiser: what a model wrote, reduced to what cannot leave its node or its card.

Each module stands alone, so that a caller loads only the parser that it needs.
"""
