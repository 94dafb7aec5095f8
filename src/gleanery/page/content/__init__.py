"""A page's main content, without the site's furniture."""

from gleanery.page.content.choosing import main_content
from gleanery.page.content.rendering import MainContent
from gleanery.page.content.templates import distil_content, text_at

__all__ = ["MainContent", "distil_content", "main_content", "text_at"]
