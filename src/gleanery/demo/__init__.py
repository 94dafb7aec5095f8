"""Small invented sites, to see a harvest at work with no network."""

from gleanery.demo.books import books
from gleanery.demo.films import films
from gleanery.demo.listings import listings
from gleanery.demo.rentals import rentals
from gleanery.demo.site import DemoSite, served

SITES = (books, rentals, listings, films)

__all__ = ["SITES", "DemoSite", "books", "films", "listings", "rentals", "served"]
