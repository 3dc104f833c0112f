"""Where an implementation's instructions go. Nothing here reaches a stored run."""
