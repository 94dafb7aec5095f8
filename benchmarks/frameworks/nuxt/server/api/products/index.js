import products from '../../../products.json';

export default defineEventHandler(event => {
  const skip = Number(getQuery(event).skip ?? 0);
  return {total: products.length, items: products.slice(skip, skip + 8).map(({slug, name, price}) => ({slug, name, price}))};
});
