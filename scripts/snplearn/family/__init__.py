"""APOE e4 and the risk of onset, from family history (Hane et al. 2018)."""
