"""Cards in an agent's own terminal interface: in the transcript, in a dock, or full screen."""
