"""The web app and its JSON API. A way in, with no logic of its own."""
