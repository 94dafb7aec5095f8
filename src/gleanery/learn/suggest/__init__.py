"""Drafts a schema from what pages show: their labels, their lists and the types of their values."""

from gleanery.learn.suggest.draft import Draft, Proposal, draft_of, propose

__all__ = ["Draft", "Proposal", "draft_of", "propose"]
