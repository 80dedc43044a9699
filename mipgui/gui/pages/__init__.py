"""The steps of the wizard, one page each."""
