"""Polite HTTP for one site: single requests, their pace, robots.txt, cookies and the guard."""
