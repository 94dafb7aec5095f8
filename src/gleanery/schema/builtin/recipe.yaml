name: recipe
description: how to cook one dish
fields:
  title: {type: text, labels: [recipe name, recipe title, 料理名, tên món, Rezeptname]}
  author: {type: text, labels: [recipe by, 作者, tác giả, Autor]}
  ingredients:
    type: text
    many: true
    labels: [recipe ingredient, 材料, nguyên liệu, Zutaten]
    unlike: [equipment, nutrition, notes, 栄養, dinh dưỡng, Nährwerte, Utensilien]
    examples: [2 cups flour, 1/2 teaspoon salt, '1 large onion, chopped', 3 tbsp olive oil, 200 g Zucker, 1 EL Öl, 100 ml Milch,
               醤油 大さじ2, 300 g thịt bò]
  steps:
    type: text
    many: true
    labels: [instructions, recipe instructions, directions, method, 作り方, cách làm, Zubereitung]
    examples: ['Heat the oil in a large pan, add the onion and cook for 5 minutes until it is soft.']
  servings:
    type: integer
    labels: [serves, yield, recipe yield, makes, portions, 人分, 人前, khẩu phần, Portionen, Personen]
    unlike: [serving size, per serving]
    examples: ['4']
  total_time:
    type: duration
    labels: [total, ready in, 調理時間, 所要時間, tổng thời gian, Gesamtzeit]
    unlike: [prep time, cook time, Arbeitszeit, Kochzeit]
