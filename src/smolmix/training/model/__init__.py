"""The SMoL network, written once: inference runs its export."""
