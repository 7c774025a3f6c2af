"""Pure planners: an intent and the index in, a `Plan` out."""
