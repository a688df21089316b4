"""Many small torch networks, trained as one batched tensor."""
