"""Of several amounts in a text, the price to pay."""

from decimal import Decimal

import pytest

from gleanery.values import Format, parse


@pytest.mark.parametrize(
    ("language", "text", "amount"),
    [
        ("en", "Was $100.00 Now $80.00", "80"),
        ("en", "Now $80 (was $100)", "80"),
        ("en", "RRP: £100 Our price: £80", "80"),
        ("en", "Regular price $100.00 Sale price $80.00", "80"),
        ("en", "Regular price $100.00 Unit price $2.00/kg", "100"),
        ("en", "Save $20.00 - now $80.00", "80"),
        ("en", "Save up to $60! Was $100, $40", "40"),
        ("en", "$20 off $80", "80"),
        ("en", "$40 save $60", "40"),
        ("en", "-$20 $80", "80"),
        ("en", "Was $80 + $5 shipping", "80"),
        ("en", "Was $124.95 Now $0.00", "124.95"),
        ("en", "$80 or 4 payments of $20", "80"),
        ("en", "£15.43 excl. VAT £18.52 incl. VAT", "18.52"),
        ("en", "£18.52 incl. VAT £15.43 excl. VAT", "18.52"),
        ("en", "Ex VAT: £15.43 Inc VAT: £18.52", "18.52"),
        ("en", "£15.43 + VAT (£18.52)", "18.52"),
        ("en", "Was £20 ex VAT £24 inc VAT Now £15 ex VAT £18 inc VAT", "18"),
        ("de", "UVP 100,00 € 80,00 €", "80"),
        ("de", "80,00 € statt 100,00 €", "80"),
        ("de", "100,00 € netto / 119,00 € brutto", "119"),
        ("fr", "Avant : 100,00 € Maintenant : 80,00 €", "80"),
        ("fr", "100,00 € HT 120,00 € TTC", "120"),
        ("fr", "à partir de 100 € ou 50 € par mois", "100"),
        ("en", "Antes 100,00 € Ahora 80,00 €", "80"),
        ("pt-BR", "De R$ 100,00 por R$ 80,00", "80"),
        ("nl", "Van € 100,- voor € 80,-", "80"),
        ("pl", "Było 100,00 zł Teraz 80,00 zł", "80"),
        ("ru", "Старая цена: 1 000 ₽ Новая цена: 800 ₽", "800"),
        ("ja", "通常価格1,000円 → 800円", "800"),
        ("ja", "1,000円(税抜) 1,100円(税込)", "1100"),
        ("ja", "1,000円(税込1,100円)", "1100"),
        ("ja", "1,100円(税抜1,000円)", "1100"),
        ("ja", "通常価格1万円 → 8,000円", "8000"),
        ("zh", "原价¥100 现价¥80", "80"),
        ("ko", "정가 10,000원 할인가 8,000원", "8000"),
        ("vi", "Giá gốc: 100.000đ Giá khuyến mãi: 80.000đ", "80000"),
        ("en", "-$12.50", "-12.5"),
        ("en", "$-3.00", "-3"),
        ("de", "-4,20 €", "-4.2"),
        ("de", "− 4,20 €", "-4.2"),
        ("en", "Balance: -EUR 7", "-7"),
        ("en", "Lamp - $12.50", "12.5"),
        ("en", "Lamp-$12.50", "12.5"),
        ("en", "$10 -$20", "10"),
        ("en", "$ 18 52", "18.52"),
        ("en", "$18 .52", "18.52"),
        ("de", "18 ,52 €", "18.52"),
        ("de", "18 52 €", "18.52"),
        ("en", "$18 52 reviews", "18"),
    ],
)
def test_the_amount_is(language, text, amount):
    assert parse("money", text, Format(language))["amount"] == Decimal(amount)
