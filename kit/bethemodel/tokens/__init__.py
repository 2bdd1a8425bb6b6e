"""Token estimates, made offline with the o200k_base vocabulary."""
