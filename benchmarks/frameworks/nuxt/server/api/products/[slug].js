import products from '../../../products.json';

export default defineEventHandler(event => {
  const at = products.findIndex(product => product.slug === getRouterParam(event, 'slug'));
  if (at < 0) throw createError({statusCode: 404});
  return getQuery(event).related ? [1, 2, 3].map(step => products[(at + step) % products.length]) : products[at];
});
