"""The MIPMLP steps and HFE, as scikit-learn transformers."""
