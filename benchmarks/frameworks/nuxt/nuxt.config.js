export default defineNuxtConfig({
  compatibilityDate: '2026-01-01',
  telemetry: false,
  devtools: {enabled: false},
  sourcemap: false,
  routeRules: {'/live/**': {ssr: false}},
});
