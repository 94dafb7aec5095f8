<script setup>
const {data: product} = await useFetch(`/api/products/${useRoute().params.slug}`);
</script>

<template>
  <main><ProductDetails :product="product" /></main>
</template>
