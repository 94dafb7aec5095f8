name: product
description: one product that a shop sells
fields:
  title: {type: text, labels: [product name, product title, 商品名, tên sản phẩm, Produktname]}
  price:
    type: money
    labels: [sale price, 価格, 販売価格, giá, giá bán, Preis]
    unlike: [list price, old price, was, RRP, MSRP, you save, discount, shipping, delivery, unit price, per month, instalment,
             subtotal, without tax, excl VAT, 送料, 定価, giá gốc, phí vận chuyển, UVP, Versand, Grundpreis]
  brand: {type: text, labels: [manufacturer, ブランド, メーカー, thương hiệu, Marke, Hersteller]}
  sku:
    type: text
    labels: [item number, product code, product id, 商品番号, 商品コード, mã sản phẩm, Artikelnummer]
    examples: ['4821907', AB-20417, X7K2M9Q4]
  gtin:
    type: text
    labels: [EAN, UPC, JAN, JANコード, mã vạch]
    pattern: '(?<!\d)(?:\d{12,14}|\d{8})(?!\d)'
  availability:
    type: text
    labels: [stock, 在庫, tình trạng, Verfügbarkeit]
    choices:
      InStock: [in stock, available, LimitedAvailability, 在庫あり, 在庫有り, còn hàng, auf Lager, lieferbar, verfügbar]
      OutOfStock: [out of stock, not in stock, sold out, SoldOut, unavailable, not available, 在庫なし, 在庫切れ, 売り切れ, 品切れ,
                   hết hàng, ausverkauft, nicht auf Lager, nicht lieferbar, nicht verfügbar]
  category: {type: text, labels: [カテゴリ, danh mục, Kategorie]}
  description: {type: text, labels: [product description, 商品説明, mô tả, Produktbeschreibung]}
  images: {type: image, many: true, labels: [gallery, 商品画像, hình ảnh, Bilder]}
