"""Drafts a schema from what pages show: their labels, their lists and the types of their values."""

from gleanery.learn.suggest.draft import Draft, Proposal, draft_of, propose, with_card_fields

__all__ = ["Draft", "Proposal", "draft_of", "propose", "with_card_fields"]
