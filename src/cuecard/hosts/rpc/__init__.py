"""The Python side of the agents' extensions. Its protocol is private: both sides ship together."""
