import json
from decimal import Decimal

import pytest

from gleanery.values import Format, find, is_none, is_placeholder, months, parse

# Each row: text, then "amount[-max] currency[/per]".
AMOUNTS = {
    "ja": [
        ("1億2800万円", "128000000 JPY"),
        ("1億2千万円", "120000000 JPY"),
        ("5千5百万円", "55000000 JPY"),
        ("1.25億円", "125000000 JPY"),
        ("3万5000円", "35000 JPY"),
        ("７．５万円", "75000 JPY"),
        ("8.2万円〜8.3万円", "82000-83000 JPY"),
        ("6.1～7.4万円", "61000-74000 JPY"),
        ("9800万円～1億2000万円", "98000000-120000000 JPY"),
        ("4,100万円台～5,300万円台", "41000000-53000000 JPY"),
        ("3150万円・3390万円", "31500000 JPY"),
        ("5000～1万円", "5000-10000 JPY"),
        ("1,200千円", "1200000 JPY"),
        ("￥64,000-", "64000 JPY"),
        ("\\64,000", "64000 JPY"),
        ("64、000円", "64000 JPY"),
        ("6.4万 3,000円", "64000 JPY"),
        ("6.4万", "64000 JPY"),
        ("月額9,100円", "9100 JPY/month"),
        ("時給1,100円～1,400円", "1100-1400 JPY/hour"),
        ("1万2300円／月（委託）", "12300 JPY/month"),
        ("210万円/坪", "2100000 JPY/tsubo"),
        ("2LDK 11.5万円", "115000 JPY"),
        ("2年 15,000円", "15000 JPY"),
        ("八万五千円", "85000 JPY"),
        ("なし", "0 JPY"),
    ],
    "vi": [
        ("1 tỷ 250 triệu", "1250000000 VND"),
        ("3tr5", "3500000 VND"),
        ("3tr050", "3050000 VND"),
        ("2 tỷ rưỡi", "2500000000 VND"),
        ("2.350 tỷ", "2350000000 VND"),
        ("1.250 triệu", "1250000000 VND"),
        ("1.200k", "1200000 VND"),
        ("2 nghìn tỷ", "2000000000000 VND"),
        ("2 triệu 500 nghìn đồng", "2500000 VND"),
        ("2tr500k", "2500000 VND"),
        ("7trđ/tháng", "7000000 VND/month"),
        ("4tr2/1 tháng", "4200000 VND/month"),
        ("3 tỷ 2 phòng ngủ", "3000000000 VND"),
        ("5 tỷ 60m2", "5000000000 VND"),
        ("6 tỷ 2 thương lượng", "6200000000 VND"),
        ("45 triệu/m²", "45000000 VND/m2"),
        ("4,2 tỷ (~70 triệu/m²)", "4200000000 VND"),
        ("Từ 10 đến 15 triệu", "10000000-15000000 VND"),
        ("2tr/tháng - 3tr/tháng", "2000000-3000000 VND/month"),
        ("700 - 1,2 tỷ", "700000000-1200000000 VND"),
        ("1.500.000d", "1500000 VND"),
        ("1.500.000 Vnđ", "1500000 VND"),
        ("5 tỷ TL", "5000000000 VND"),
        ("3 triệu 5 trăm", "3500000 VND"),
        ("4,x tỷ", "4000000000 VND"),
        ("2 tỷ,150", "2150000000 VND"),
        ("1,500$", "1500 USD"),
        ("2 ty\u0309 5", "2500000000 VND"),
    ],
    "de": [
        ("1.250,00 €", "1250 EUR"),
        (",49 €", "0.49 EUR"),
        ("0.125 €", "0.125 EUR"),
        ("CHF 2’450.50", "2450.5 CHF"),
        ("CHF 1’980.–", "1980 CHF"),
        ("Fr. 1'980.-/Mt.", "1980 CHF/month"),
        ("1,2 Mio. €", "1200000 EUR"),
        ("350 T€", "350000 EUR"),
        ("350 TEUR", "350000 EUR"),
        ("EUR 780,- mtl.", "780 EUR/month"),
        ("12,40 €/m²", "12.4 EUR/m2"),
        ("zwischen 500 und 650 Euro", "500-650 EUR"),
        ("3 Zimmer, 71 m², 940 € kalt", "940 EUR"),
        ("3,57 % (10.710 €)", "10710 EUR"),
        ("249.000 € VB", "249000 EUR"),
        ("89 Cent", "0.89 EUR"),
        ("1 350 000 €", "1350000 EUR"),
    ],
    "en": [
        ("3 packs from $18", "18 USD"),
        ("$136K–$248K", "136000-248000 USD"),
        ("$80-95k a year", "80000-95000 USD/year"),
        ("$18.50 - $22.00 per hour", "18.5-22 USD/hour"),
        ("$1,850+/mo", "1850 USD/month"),
        ("£425 pw", "425 GBP/week"),
        ("£1,300 per calendar month", "1300 GBP/month"),
        ("Offers over £1.25 million", "1250000 GBP"),
        ("A$650,000", "650000 AUD"),
        ("$40 CAD", "40 CAD"),
        ("₹ 1,25,000", "125000 INR"),
        ("Rs. 1.2 Cr", "12000000 INR"),
        ("R 1 295 000", "1295000 ZAR"),
        ("99¢", "0.99 USD"),
        ("0.045 ETH", "0.045 ETH"),
        ("1.250 ETH ($3,100.20)", "1.25 ETH"),
        ("12345678901.000000000000000001 ETH", "12345678901.000000000000000001 ETH"),
        ("◎ 12.5", "12.5 SOL"),
        ("$119. 95", "119.95 USD"),
        ("Flat 12 - $900", "900 USD"),
        ("Buy 2 $15", "15 USD"),
        ("$5 - 20% off", "5 USD"),
        ("$30 and 40 more", "30 USD"),
        ("19.99", "19.99 None"),
    ],
    "en-AU": [("$620 per week", "620 AUD/week")],
    "fr": [("1 234,50 €", "1234.5 EUR"), ("35€ 99", "35.99 EUR"), ("1,5 million d'euros", "1500000 EUR")],
    "pl": [("1,2 mln zł", "1200000 PLN")],
    "ko": [("1억 2,000만원", "120000000 KRW")],
    "zh": [("¥350万", "3500000 CNY")],
    "kea": [("1.250,50 €", "1250.5 EUR")],  # Its own currency's sign is a zero-width space.
    "nb": [("kr 4 990,-", "4990 NOK")],
    "ar": [("١٢٥٠ درهم", "1250 AED")],
}


@pytest.mark.parametrize(("language", "text", "wanted"), [(key, *row) for key, rows in AMOUNTS.items() for row in rows])
def test_amounts(language, text, wanted):
    money = parse("money", text, Format(language))
    amounts = "-".join(f"{money[key]:f}" for key in ("amount", "max") if key in money)
    assert f"{amounts} {money['currency']}" + (f"/{money['per']}" if "per" in money else "") == wanted
    assert type(money["amount"]) is Decimal


@pytest.mark.parametrize(
    "text", ["Thỏa thuận", "価格未定", "1ヶ月", "40% OFF", "3 beds", "72 m²", "12/05/2024", "v1.2.3", ""]
)
def test_what_is_no_amount(text):
    assert parse("money", text) is None


@pytest.mark.parametrize(
    "text", ["1200", "Item 4411", "500m", "TOP 10", "try 5", "12 ft", "R18", "30 đánh giá", "5万人"]
)
def test_a_number_without_a_currency_is_not_marked(text):
    found = find("money", text, Format("en"))
    assert not (found and found.marked)


def test_a_multiple_of_the_rent_is_no_amount():
    assert parse("money", "3 Kaltmieten", Format("de")) is None
    assert parse("money", "800 Kaltmiete", Format("de"))["amount"] == 800


def test_the_span_holds_the_currency_and_the_period():
    text = "Rent from £995 pcm, bills included"
    found = find("money", text)
    assert (text[found.start : found.end], found.marked) == ("£995 pcm", True)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("敷金1ヶ月", "1"),
        ("１．５ヵ月分", "1.5"),
        ("2 tháng", "2"),
        ("3 Kaltmieten", "3"),
        ("drei Nettokaltmieten", "3"),
        ("2,38 MM", "2.38"),
        ("one month's rent", "1"),
        ("13 weeks' rent", "3"),
        ("1ヶ月（75,000円）", None),
        ("3 Kaltmieten (2.400 €)", None),
        ("5 triệu/tháng", None),
        ("2024年3月", None),
        ("なし", None),
    ],
)
def test_months_of_rent(text, wanted):
    assert months(text) == (wanted and Decimal(wanted))


def test_nothing_to_pay_differs_from_not_stated():
    nothing, unstated = ["なし", "Keine", "None."], ["－", "N/A", "Thỏa thuận", "auf Anfrage", "keine Angabe"]
    assert [text for text in [*nothing, *unstated, "0", "Nonesuch"] if is_none(text)] == nothing
    assert [text for text in [*nothing, *unstated, "0", "Nash"] if is_placeholder(text)] == unstated


def test_real_price_strings(shared):
    rows = [json.loads(line) for line in (shared / "data/conformance/prices.jsonl").read_bytes().splitlines()]
    misses = []
    for row in rows:
        money = parse("money", row["text"] or "")
        if (money and money["amount"]) != (row["amount"] and Decimal(row["amount"])):
            misses.append(row["text"])
    assert len(rows) > 1000
    assert len(misses) <= 0.03 * len(rows), misses
