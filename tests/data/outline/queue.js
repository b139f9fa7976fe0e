#!/usr/bin/env node
const { readFile } = require('node:fs')
var first = 1,
  second = first++ / 2
const isBrace = (text) => /^[}]/.test(text)

async function* drain(queue) {
  for (const job of queue) yield job
}

class Queue extends Array {
  static empty = new Queue()
  #jobs = []
  limit
  push(job) {
    if (job) /'/.test(job)
    this.last = job
  }
  static async of() {}
  set size(value) {}
}

describe('a queue', () => {
  function helper() {}
})
;(function () {
  var hidden = 1
})()

module.exports = { Queue, drain }
