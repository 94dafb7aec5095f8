<script setup>
const {slug} = useRoute().params;
const {data: related} = await useFetch(`/api/products/${slug}`, {query: {related: 1}});
const {data: product} = await useFetch(`/api/products/${slug}`);
</script>

<template>
  <main>
    <ProductDetails :product="product" />
    <h2>You may also like</h2>
    <ProductCards :products="related" folder="/shop" />
  </main>
</template>
