"""What a model sees and gets back: the tools, their streamed arguments, and the cards of a conversation."""
