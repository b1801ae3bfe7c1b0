"""The FrameNet frame that a nominal's head evokes, and the role that its other noun fills."""
